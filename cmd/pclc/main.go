// Command pclc compiles physical laws and makes a model's predictions obey them.
// Run "pclc help" for its commands.
package main

import (
	"os"

	"github.com/pclc/pclc/cmd/internal/cli"
	_ "github.com/pclc/pclc/cmd/internal/lategc"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
