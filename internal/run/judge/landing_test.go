package judge

import "testing"

func TestWhichRedirectsKeepThePage(t *testing.T) {
	for landed, want := range map[string]bool{
		"http://shop.test/items/3/?tab=open":           true,
		"https://www.shop.test/Items/3#top":            true,
		"http://shop.test/de-ch/items/3-blue-mug":      true,
		"http://shop.test/items/3/index.html?sort=new": true,
		"http://shop.test/items/3?tab=closed":          false,
		"http://shop.test/items/30":                    false,
		"http://shop.test/items":                       false,
		"http://shop.test/items/3/sign-in":             false,
		"http://shop.test/items/3#/welcome":            false,
		"http://shop.test/auth?next=/items/3":          false,
		"http://id.shop.test/items/3":                  false,
	} {
		if got := samePage("http://shop.test/items/3?tab=open", landed); got != want {
			t.Errorf("%s: got %v", landed, got)
		}
	}
}
