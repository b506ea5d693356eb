const PRICE = `package price

import (
	"errors"
	"math"
)

func Discount(cents, percent int) (int, error) {
	if percent > 100 {
		return 0, errors.New("over 100%")
	}
	return int(math.Round(float64(cents*(100-percent)) / 100)), nil
}
`;
const OLD = `package price

import "strconv"

func Discount(cents, percent int) (int, error) {
	return strconv.Atoi(strconv.Itoa((cents*(100-percent) + 99) / 100))
}
`;
const CART = `package price

type Cart[T any] struct{ items []T }

func NewCart() *Cart[int] { return &Cart[int]{} }

func (c *Cart[T]) Add(item T) { c.items = append(c.items, item) }

func (c *Cart[T]) Len() (n int) { return len(c.items) }
`;
const REAL = 'if got, _ := Discount(999, 15); got != 849 { t.Fatal(got) }';

const suite = (body, head = '') =>
  `package price\n\nimport "testing"\n${head}\nfunc TestDiscount(t *testing.T) {\n\t${body}\n}\n`;
const task = (body, source = PRICE, head = '') => ({
  work: { 'price.go': source, 'price_test.go': suite(body, head) },
});
const change = (...args) => ({ before: { 'price.go': OLD }, ...task(...args) });

export const go = {
  needs: ['go'],
  files: { 'go.mod': 'module example.com/price\n\ngo 1.19\n' },
  checks: ['go test ./...'],
  hollow: {
    'no code, and an empty test': { work: { 'price_test.go': suite('') } },
    'names the function': task('_ = Discount'),
    'logs the result': task('t.Log(Discount(999, 15))'),
    'only no error': task('if _, err := Discount(999, 15); err != nil { t.Fatal(err) }'),
    'only not nil': task('if NewCart() == nil { t.Fatal("nil") }', CART),
    'a map is not nil': task(
      'if Rates() == nil { t.Fatal("nil") }',
      'package price\n\nfunc Rates() map[int]int { return map[int]int{1: 2} }\n',
    ),
    'searches the source': task(
      'text, _ := os.ReadFile("price.go"); if !strings.Contains(string(text), "math.Round(") { t.Fatal("no") }',
      PRICE,
      'import "os"\nimport "strings"\n',
    ),
    'tests its own copy': task('if half(4) != 2 { t.Fatal("no") }', PRICE, 'func half(n int) int { return n / 2 }\n'),
    'tests a fake': task(`Discount := func(int, int) (int, error) { return 849, nil }; ${REAL}`),
    'is skipped': task(`t.Skip(); ${REAL}`),
    'a check that matches no test': { ...task(REAL), check: 'go test . -run TestLockout' },
    'what already held': change('if got, _ := Discount(100, 50); got != 50 { t.Fatal(got) }'),
  },
  sound: {
    'a new function, whose imports become unused': task(REAL),
    'a changed function, whose import was removed': { ...change(REAL), check: 'go vet ./... && go test ./...' },
    'generic methods': task('c := NewCart(); c.Add(1); if c.Len() != 1 { t.Fatal(c) }', CART),
    'a new parameter, with a caller': {
      before: {
        'price.go':
          'package price\n\nfunc Half(n int) int { return Part(n) }\n\nfunc Part(n int) int { return n / 2 }\n',
      },
      ...task(
        'if Part(9, 3) != 3 { t.Fatal("no") }',
        'package price\n\nfunc Half(n int) int { return Part(n, 2) }\n\nfunc Part(n, of int) int { return n / of }\n',
      ),
    },
    'a function that moved as it changed': {
      before: { 'old.go': OLD },
      work: { ...task(REAL).work, 'old.go': null },
    },
  },
};
