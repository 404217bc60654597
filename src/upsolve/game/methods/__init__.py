"""Textbook methods. NAME.py is a program to submit, and NAME_lesson.py explains its steps."""
