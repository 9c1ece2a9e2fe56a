package support

import (
	"slices"

	"browserproof/internal/leaf/devices"
	"browserproof/schema"
)

// This file finds the keys of a spec that the table refuses.

// grantable are the permissions that Firefox has, and lets its client grant.
var grantable = []string{"geolocation", "notifications", "screen-wake-lock"}

// touchDevice also stands for the step "tap", which no spec may have without one.
func touchDevice(spec *schema.Spec) []string {
	if device, _ := devices.Find(spec.Emulation.Device); device.Mobile || device.Touch {
		return []string{device.Name}
	}
	return nil
}

func otherPermissions(spec *schema.Spec) []string {
	return slices.DeleteFunc(slices.Clone(spec.Emulation.Permissions), func(name string) bool { return slices.Contains(grantable, name) })
}
