package gate

import _ "github.com/plumbline-dev/plumbline/internal/lang/all"
