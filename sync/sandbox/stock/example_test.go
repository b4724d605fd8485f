package stock_test

import (
	"fmt"
	"io"

	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

func Example() {
	config := sandbox.Config{Scenes: stock.Scenes()}
	code := sandbox.Run(config, []string{"profile", "-scene", "pyramid", "-n", "10", "-frames", "5"}, io.Discard, io.Discard)
	fmt.Println("exit code", code)
	// Output: exit code 0
}
