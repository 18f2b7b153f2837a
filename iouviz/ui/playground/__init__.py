"""The Playground: two boxes, dragged or typed."""
