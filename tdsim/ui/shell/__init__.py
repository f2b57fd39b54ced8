"""What surrounds the tabs: menus, messages, focus and presenting."""
