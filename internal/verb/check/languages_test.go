package check

import _ "github.com/plumbline-dev/plumbline/internal/lang/all"
