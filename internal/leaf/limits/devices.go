package limits

// WindowPixels is the area of a device's window in the screen's own pixels, of which each picture of it is made.
const WindowPixels = ViewportSide * ViewportSide
