package proc

func checkConfinement() error { return nil }
