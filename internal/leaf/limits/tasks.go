package limits

const (
	// ListItems is how many items a list has that is compared in any order.
	ListItems = 200
	// RecordedBodyBytes is how much of one request's body the evidence holds, counting only the fields that an assertion names.
	RecordedBodyBytes = 64 << 10
	// KeptBodyBytes is how much of the latest requests' bodies a session remembers.
	KeptBodyBytes = 32 << 20
)
