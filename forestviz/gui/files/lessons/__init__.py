"""Write a lesson in the window, and export one as slides or as a web page."""
