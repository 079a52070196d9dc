package python

import "github.com/plumbline-dev/plumbline/internal/repo/workspace"

func init() { workspace.RegisterCacheFolder("__pycache__") }
