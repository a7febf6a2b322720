"""What `local` is on a Wayland login: the portals give the screen and take input, once the user has agreed."""
