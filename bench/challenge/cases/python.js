const PRICE = `def discount(cents: int, percent: int) -> int:
    """Rounds to a cent."""
    if percent > 100:
        raise ValueError("over 100%")
    return round(cents * (100 - percent) / 100)
`;
const OLD = 'import math\n\n\ndef discount(cents, percent):\n    return math.ceil(cents * (100 - percent) / 100)\n';
const CART = `class Cart:
    def __init__(self):
        self.items = []

    def add(self, cents):
        self.items.append(cents)

    @property
    def total(self):
        return sum(self.items)

    def __iter__(self):
        yield from self.items
`;
const REAL = 'assert price.discount(999, 15) == 849';

const task = (body, source = PRICE, head = 'import price') => ({
  work: {
    'price.py': source,
    'tests/test_price.py': `${head}\n\n\ndef test_discounts():\n    ${body.replaceAll('\n', '\n    ')}\n`,
  },
});
const change = (...args) => ({ before: { 'price.py': OLD }, ...task(...args) });
const withUnittest = (body) => ({
  work: {
    'price.py': PRICE,
    'tests/test_price.py': `import unittest\nimport price\n\n\nclass PriceTest(unittest.TestCase):\n    def test_discounts(self):\n        ${body}\n`,
  },
  checks: ['python3 -m unittest discover -s tests'],
});

export const python = {
  needs: ['python3', 'pytest'],
  files: { 'pytest.ini': '[pytest]\npythonpath = .\naddopts = -p no:cacheprovider\n' },
  checks: ['pytest'],
  hollow: {
    'no code, and a constant': { work: { 'tests/test_price.py': 'def test_discounts():\n    assert True\n' } },
    'only an import': task('import price', PRICE, ''),
    'is callable': task('assert callable(price.discount)'),
    'has the attribute': task('assert hasattr(price.Cart(), "items")', CART),
    'the result is not None': task(
      'assert price.discount(1) is not None',
      'def discount(cents):\n    return abs(cents)\n',
    ),
    'the type of the result': task(
      'assert type(price.discount(1)) is int',
      'def discount(cents):\n    return abs(cents)\n',
    ),
    'imports what is decorated': task(
      'import price\nassert len([price]) == 1',
      `def route(path):\n    return lambda f: f\n\n\n@route("/")\n${PRICE}`,
      '',
    ),
    'searches the source': task('assert "round(cents" in open("price.py").read()'),
    "searches the function's text": task(
      'assert "round(cents" in inspect.getsource(price.discount)',
      PRICE,
      'import inspect\nimport price',
    ),
    'reads the docstring': task('assert "cent" in price.discount.__doc__'),
    'tests its own copy': task('assert discount(999, 15) == 849', PRICE, PRICE),
    'patches the code': task(
      `with patch("price.discount", return_value=849):\n    ${REAL}`,
      PRICE,
      'import price\nfrom unittest.mock import patch',
    ),
    'what already held': change('assert price.discount(100, 50) == 50'),
    'calls what was not implemented': {
      ...task('price.discount(1, 1)'),
      before: { 'price.py': 'def discount(cents, percent):\n    raise NotImplementedError\n' },
    },
    'unittest, and a constant': withUnittest('self.assertTrue(price.discount)'),
  },
  sound: {
    'a new function': task(REAL),
    'an error': task(
      'with pytest.raises(ValueError):\n    price.discount(1, 101)',
      PRICE,
      'import price\nimport pytest',
    ),
    'a changed function': { ...change(REAL), check: 'pytest -q tests/test_price.py' },
    'a new keyword': change(
      'assert price.discount(999, 15, down=True) == 849',
      OLD.replace('percent):', 'percent, down=False):').replace('math.ceil', '(math.floor if down else math.ceil)'),
    ),
    'a new decorator on an old function': change(
      'assert price.discount(1, 0) == 1\nassert price.discount.cache_info().misses == 1',
      OLD.replace('def ', 'import functools\n\n\n@functools.cache\ndef '),
    ),
    'a class': task('cart = price.Cart()\ncart.add(2)\nassert (cart.total, list(cart)) == (2, [2])', CART),
    'a coroutine': task(
      'assert asyncio.run(price.total([1, 2])) == 3',
      'async def total(cents):\n    return sum(cents)\n',
      'import asyncio\nimport price',
    ),
    'a script': {
      work: {
        'price.py': `import sys\n\n\n${PRICE}\n\nif __name__ == "__main__":\n    print(discount(*map(int, sys.argv[1:])))\n`,
      },
      check: 'python3 price.py 999 15 | grep -x 849',
    },
    unittest: withUnittest('self.assertEqual(price.discount(999, 15), 849)'),
  },
};
