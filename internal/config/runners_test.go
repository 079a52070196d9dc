package config

func init() {
	for _, name := range []string{"go", "pytest", "vitest", "jest", "junit"} {
		RegisterRunner(name, name == "junit")
	}
}
