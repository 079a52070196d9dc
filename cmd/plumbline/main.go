// Plumbline checks that a green test run means something.
package main

import (
	"os"

	"github.com/plumbline-dev/plumbline/internal/cli"
)

func main() { os.Exit(cli.Main()) }
