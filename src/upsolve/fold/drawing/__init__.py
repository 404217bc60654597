"""What the steps in picture.py are drawn with."""
