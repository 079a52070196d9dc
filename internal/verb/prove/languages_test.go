package prove

import _ "github.com/plumbline-dev/plumbline/internal/lang/all"
