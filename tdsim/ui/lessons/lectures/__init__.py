"""Lectures: giving one, and making one."""
