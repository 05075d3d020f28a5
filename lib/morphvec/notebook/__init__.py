"""What runs inside a notebook: its parameters, claims, figures, boxes and exercises."""
