package schema

import "browserproof/internal/leaf/access"

// Access is what it takes to reach a project's site: credentials, certificates and a proxy.
type Access = access.Settings
