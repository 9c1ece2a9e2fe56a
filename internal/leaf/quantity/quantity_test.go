package quantity

import (
	"math/big"
	"testing"
	"time"
)

// Each table has, by locale, what each text states; "" is for a text that states nothing.
func check(t *testing.T, kind Kind, value func(string) *big.Rat, table map[string]map[string]string) {
	t.Helper()
	for locale, texts := range table {
		for text, want := range texts {
			got, err := NotationOf(locale).One(kind, text)
			if (want == "") != (err != nil) || err == nil && got.Cmp(value(want)) != 0 {
				t.Errorf("%q in %q is %v (%v), want %q", text, locale, got, err, want)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	check(t, Number, Plain, map[string]map[string]string{
		"": {
			"$1,240.50": "1240.5", "1.240,50 €": "1240.5", "1 240,50": "1240.5", "CHF 1'240.50": "1240.5", "USD1240.5": "1240.5",
			"1,240": "1240", "1.240": "1.24", "0,125": "0.125", "1240,500": "1240.5", "1,234,567": "1234567", "1.234.567": "1234567",
			"₹12,34,567": "1234567", "We refunded 12.": "12", "12 (yes, 12.0)": "12", ".5": "0.5", "No.5": "5", "007": "7", "010": "10",
			"-5": "-5", "−$5": "-5", "$-5": "-5", "is –5": "-5", "($5.00)": "-5", "Tea ($5.00)": "5", "item-5": "5", "- 5": "5",
			"15%": "15", "12px": "12", "5km": "5", "1.2k": "1200", "$3 million": "3e6", "1e3": "1000", "2½ cups": "2.5", "-1 ¾": "-1.75", "١٢٫٥": "12.5", "共１２件": "12",
			"A4 costs 3": "3", "9007199254740993": "9007199254740993",
			"": "", "none": "", "12 or 13": "", "3-5": "", "1,2,3": "", "1.2.3": "", "12:30": "", "2024-03-05": "", "4/5": "", "5 or -5": "", "1 2345": "",
		},
		"de-DE": {"1.240": "1240", "1,240": "1.24", "$1,240.50": "1240.5", "1.5": "1.5"},
		"de-CH": {"1.240": "1.24"},
		"fr":    {"1\u202f240": "1240", "1,240": "1.24"},
	})
}

func TestDates(t *testing.T) {
	day := func(text string) *big.Rat {
		date, _ := time.Parse(time.DateOnly, text)
		return big.NewRat(date.Unix(), 86400)
	}
	const second = "2022-03-02"
	check(t, Date, day, map[string]map[string]string{
		"": {
			second: second, "2022-03-02T23:10:00Z": second, "3/2/22": second, "March 2nd, 2022": second, "Wed, 2 Mar. 2022 at 10:00": second,
			"the 2nd of march 2022": second, "02-Mar-2022": second, "2. März 2022": second, "2 de marzo de 2022": second, "2022年3月2日": second,
			"13/2/2022": "2022-02-13", "1/1/70": "1970-01-01", "Order 12, on 2022/3/2": second,
			"March 2": "", "2/30/2022": "", "3/2/22 or 3/3/22": "", "March 1 or 2, 2022": "", "1-2 March 2022": "", "1.2.3": "", "10.1.10.12": "", "2 things 2022": "",
		},
		"en-GB": {"2/3/22": second, "2/13/2022": "2022-02-13"},
		"de":    {"02.03.2022": second},
		"ja":    {"22/3/2": "", "22/03/02": second},
	})
}

func TestDurations(t *testing.T) {
	check(t, Duration, Plain, map[string]map[string]string{"": {
		"1h 35min": "5700", "95 minutes": "5700", "1 hour and 35 minutes": "5700", "1:35": "5700", "01:35:00": "5700", "1h35m": "5700",
		"1.5 hours, for 3 km": "5400", "95": "", "5 min or 6 min": "", "5-6 min": "", "35 min 1 h": "", "1 h or 35 min": "",
	}})
}
