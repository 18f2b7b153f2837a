"""The Learn page: lessons, a quiz and worksheets."""
