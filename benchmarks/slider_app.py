"""The plain way to show IoU in Streamlit, which the Playground is timed against: sliders and st.pyplot."""

import streamlit as st
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import iouviz

left = st.slider("left", 0, 300, 100)
top = st.number_input("top", 0, 300, 100)
a, b = (50, 50, 150, 150), (left, top, left + 100, top + 100)
figure = Figure(figsize=(5, 4))
axes = figure.add_subplot(xlim=(0, 400), ylim=(400, 0))
for box in (a, b):
    axes.add_patch(Rectangle(box[:2], 100, 100, fill=False))
st.pyplot(figure)
st.metric("IoU", f"{iouviz.iou(a, b):.4f}")
