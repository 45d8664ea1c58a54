"""The sentences and the page of a report on one's own file."""
