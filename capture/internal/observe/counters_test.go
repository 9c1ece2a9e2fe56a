package observe

import (
	"testing"

	"browserproof/internal/leaf/textmatch"
)

func TestOnlyATextThatACounterCouldCompleteIsInDoubt(t *testing.T) {
	const page = "Step \uFFFC of 4. Section \uFFFC.\uFFFC Terms. She said \uFFFCno\uFFFC. 12 items"
	for wanted, want := range map[string]bool{
		"Step 3 of 4": true, "Step IV": true, "step b": true, "Section 2.1 Terms": true, "said “no”": true, "7": true,
		"Payment failed": false, "Error 500": false, "Step 3 of 5": false, "13 items": false,
	} {
		if got := couldBeShownBy(page, textmatch.New(nil, &wanted, nil, false), false); got != want {
			t.Errorf("%q: in doubt is %t", wanted, got)
		}
	}
	anyNumber := textmatch.New(nil, nil, new(`\d+`), false)
	if !couldBeShownBy(page, anyNumber, false) || couldBeShownBy("no counter here", anyNumber, false) {
		t.Error("a pattern is in doubt exactly where there is a counter")
	}
}
