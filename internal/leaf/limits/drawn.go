package limits

import "time"

const (
	// DrawnConfidence is the least confidence in a character read from pixels on which a verdict may rest.
	DrawnConfidence = 0.9
	// DrawnViews is how many windows one look reads.
	DrawnViews = 20
	// DrawnBudget is how long a look goes on to further windows.
	DrawnBudget = 30 * time.Second
	// DrawnTimeout bounds loading the models, and reading one picture.
	DrawnTimeout = 2 * time.Minute
	// DrawnReadings is how many places are recorded for one assertion.
	DrawnReadings = 40
	// DrawnPictures is how many canvases, images and videos of one document are read, the largest first.
	DrawnPictures = 100
)
