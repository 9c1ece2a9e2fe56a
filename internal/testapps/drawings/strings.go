package drawings

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type words struct{ plain, accented []string }

// No word is in both lists. The reader's thresholds were set on the first alone.
var (
	tuningWords = words{
		strings.Split("Revenue|Net profit|January|Open orders|Total due|Visitors|Cash flow|Shipping|Berlin|Wholesale|Backlog|Latency|Paid in full|Q3 target|Returns|Mobile|Oslo|Inventory|Gross margin|Uptime|Subtotal|New users|Tokyo|warnings|Cost centre|Deployed|Weekly|Invoice date", "|"),
		strings.Split("München|Köln|Février|Año|São Paulo|Crédit|Août|Français|Málaga|Gebühr|Dépenses|Malmö|Bogotá|Coût|Élevé|Übersicht|España|Données|März|Città|Perú|Intérêts|Århus|Médio|País|Reçu", "|"),
	}
	measuredWords = words{
		strings.Split("Expenses|Net income|October|Closed deals|Amount paid|Sessions|Free trial|Delivery|Madrid|Retail|Overdue|Throughput|Balance due|Q1 forecast|Refunds|Desktop|Lisbon|Payroll|Unit price|Downtime|Discount|Active seats|Sydney|failures|Sales tax|Compiled|Monthly|Order total|Bandwidth|Storage used", "|"),
		strings.Split("Zürich|Göteborg|Décembre|Señal|Região|Débit|Dépôt|Façade|Córdoba|Rückgabe|Bénéfice|Växjö|Panamá|Contrôle|États|Änderung|Mañana|Journée|Händler|Attività|Menú|Enquête|Umeå|Número|Garantía|Français payé", "|"),
	}
)

type stringMaker struct {
	*rand.Rand
	words words
}

// pair returns a string of the nth kind, and a near miss of it.
func (m stringMaker) pair(n int) (text, miss string) {
	amount := fmt.Sprintf("%d,%03d.%02d", 1+m.IntN(98), m.IntN(1000), m.IntN(100))
	switch n % 12 {
	case 0:
		return amount, m.otherDigit(amount)
	case 1, 5, 9:
		text = m.pick(m.words.plain)
		return text, m.otherLetter(text)
	case 2, 8:
		text = m.pick(m.words.accented)
		return text, withoutFirstAccent(text)
	case 3:
		text = fmt.Sprintf("%d.%03d", 1+m.IntN(99), m.IntN(1000))
		return m.eitherWay(text, strings.Replace(text, ".", ",", 1))
	case 4:
		text = fmt.Sprintf("%d.%d%s", 1+m.IntN(98), m.IntN(10), m.pick([]string{"%", " ms", " GB"}))
		return m.eitherWay("-"+text, text)
	case 6:
		text = fmt.Sprintf("%s-%d0%d", m.pick([]string{"INV", "PO", "SKU", "TX"}), 10+m.IntN(89), 1+m.IntN(9))
		at := len(text) - 2
		return text, text[:at] + "O" + text[at+1:]
	case 7:
		text = fmt.Sprintf("%d1%d", 2+m.IntN(97), m.IntN(100))
		return text, strings.Replace(text, "1", "l", 1)
	case 10:
		text = fmt.Sprintf("%d.%02d", 101+m.IntN(898), m.IntN(100))
		return m.eitherWay(text, m.pick([]string{text[1:], strings.Replace(text, ".", "", 1)}))
	}
	text = m.pick([]string{"$" + amount, fmt.Sprintf("2026-%02d-%02d", 1+m.IntN(12), 1+m.IntN(28)), fmt.Sprintf("%02d:%02d", m.IntN(24), m.IntN(60))})
	return text, m.otherDigit(text)
}

func (m stringMaker) pick(from []string) string { return from[m.IntN(len(from))] }

func (m stringMaker) eitherWay(a, b string) (string, string) {
	if m.IntN(2) == 0 {
		return b, a
	}
	return a, b
}

// otherDigit changes one digit into the one that looks most like it.
func (m stringMaker) otherDigit(text string) string {
	return m.replaceOne(text, "0123456789", "8778965138")
}

func (m stringMaker) otherLetter(text string) string {
	return m.replaceOne(text, "aceghilnotuvy", "oecqbl1hafnyv")
}

func (m stringMaker) replaceOne(text, from, to string) string {
	for {
		at := m.IntN(len(text))
		if k := strings.IndexByte(from, text[at]); k >= 0 {
			return text[:at] + to[k:k+1] + text[at+1:]
		}
	}
}

func withoutFirstAccent(text string) string {
	parts := norm.NFD.String(text)
	at := strings.IndexFunc(parts, func(r rune) bool { return r >= 0x300 })
	return norm.NFC.String(parts[:at] + parts[at+2:])
}
