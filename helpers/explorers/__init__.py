"""The explorers. Each is a short function that describes sliders and panels to helpers.view."""
