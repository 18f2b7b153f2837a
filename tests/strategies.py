"""Random boxes for property tests. Coordinates are eighths of a pixel, so that edges often coincide exactly."""

from hypothesis import strategies as st

coordinates = st.integers(-400, 400).map(lambda eighths: eighths / 8)
lengths = st.integers(0, 400).map(lambda eighths: eighths / 8)
angles = st.one_of(st.sampled_from([0.0, 45.0, 90.0, -90.0, 180.0]), st.integers(-3600, 3600).map(lambda n: n / 10))

boxes = st.builds(lambda x, y, w, h: [x, y, x + w, y + h], coordinates, coordinates, lengths, lengths)
turned_boxes = st.tuples(coordinates, coordinates, lengths.filter(bool), lengths.filter(bool), angles).map(list)
