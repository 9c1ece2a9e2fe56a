package browserproof_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"browserproof"
	"browserproof/proof"
	"browserproof/schema"
)

func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Shop</title><h1>Order confirmed</h1>`)
	}))
	defer shop.Close()
	out, err := os.MkdirTemp("", "evidence")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(out) }()

	const claim = `{"url": "/", "assertions": [{"type": "text", "value": "Order confirmed"}]}`
	spec, err := schema.Parse([]byte(claim), "", schema.LoadOptions{BaseURL: shop.URL})
	if err != nil {
		log.Fatal(err)
	}
	result, err := browserproof.Prove(context.Background(), spec, browserproof.Options{Out: out})
	if err != nil {
		log.Fatal(err)
	}
	v, err := browserproof.Verify(result.Dir, proof.VerifyOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Report.Verdict, v.Authentic)
	// Output: passed true
}

// This judges the checkout tab of a browser that was started with --remote-debugging-port=9222.
func ExampleProveTab() {
	const claim = `{"assertions": [{"type": "text", "value": "Order confirmed"}]}`
	spec, err := schema.Parse([]byte(claim), "", schema.LoadOptions{URLOptional: true})
	if err != nil {
		log.Fatal(err)
	}
	tab := browserproof.Tab{Endpoint: "9222", Pattern: "/checkout"}
	switch _, err := browserproof.ProveTab(context.Background(), spec, tab, browserproof.Options{Strict: true}); {
	case errors.Is(err, browserproof.ErrNotProved):
		fmt.Println("the task is not done:", err)
	case err != nil:
		log.Fatal(err)
	}
}

func ExampleVerify() {
	// This folder holds no signed evidence.
	v, err := browserproof.Verify("docs", proof.VerifyOptions{Require: proof.Requirements{Nonce: "build-7"}})
	if errors.Is(err, browserproof.ErrNotAuthentic) {
		fmt.Println("refused:", v.Problems[0].Code)
	}
	// Output: refused: unsigned
}
