"""The Evaluate page: a module for each tab, and the charts and case list that they share."""
