const PRICE = `#![deny(warnings)]
fn rest(percent: u64) -> u64 { 100 - percent }

pub fn discount(cents: u64, percent: u64) -> Result<u64, String> {
    if percent > 100 { return Err("over 100%".into()); }
    Ok((cents * rest(percent) + 50) / 100)
}
`;
const OLD = `#![deny(warnings)]
use std::cmp::min;

pub fn discount(cents: u64, mut percent: u64) -> Result<u64, String> {
    percent = min(percent, 100);
    Ok((cents * (100 - percent) + 99) / 100)
}
`;
const CART = `#![deny(warnings)]
#[derive(Debug, PartialEq)]
pub enum Size { Small, Large }
pub struct Cart { items: Vec<u64>, name: String }

impl Cart {
    pub fn new(name: &str) -> Self { Self { items: vec![], name: name.into() } }
    pub fn add(&mut self, cents: u64) -> &mut Self { self.items.push(cents); self }
    pub fn name(&self) -> &str { &self.name }
    pub fn items(&self) -> impl Iterator<Item = &u64> { self.items.iter() }
    pub fn size(&self) -> Size { if self.items.len() > 1 { Size::Large } else { Size::Small } }
}
`;
const shapes = (field, value, variant) => `pub enum Kind { Square, ${variant} }
pub struct Shape { kind: Kind${field} }
impl Shape {
    pub fn new(kind: Kind) -> Self { Self { kind${value} } }
    pub fn sides(&self) -> u8 { match self.kind { Kind::Square => 4${variant && ', Kind::Line => self.scale'} } }
}
`;
const REAL = 'assert_eq!(discount(999, 15), Ok(849));';

const inline = (body) =>
  `\n#[cfg(test)]\n#[allow(unused)]\nmod tests {\n    use super::*;\n    #[test]\n    fn discounts() { ${body} }\n}\n`;
const task = (body, source = PRICE) => ({ work: { 'src/lib.rs': source + inline(body) } });
const change = (...args) => ({ before: { 'src/lib.rs': OLD }, ...task(...args) });
const outside = (body) => ({
  work: { 'src/lib.rs': PRICE, 'tests/price.rs': `use price::*;\n\n#[test]\nfn discounts() { ${body} }\n` },
});

export const rust = {
  needs: ['cargo'],
  files: {
    'Cargo.toml': '[package]\nname = "price"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    'src/lib.rs': '',
  },
  checks: ['cargo test'],
  hollow: {
    'no code, and a constant': task('assert_eq!(2 + 2, 4);', ''),
    'names the function': task('let _ = discount;'),
    'only is_ok': task('assert!(discount(999, 15).is_ok());'),
    'only unwraps': outside('discount(999, 15).unwrap();'),
    'builds a value': task('Cart::new("a").add(1);', CART),
    'searches the source': outside('assert!(include_str!("../src/lib.rs").contains("+ 50) / 100"));'),
    'tests its own copy': task(`fn discount(_: u64, _: u64) -> Result<u64, String> { Ok(849) } ${REAL}`),
    'is ignored': { work: { 'src/lib.rs': PRICE + inline(REAL).replace('#[test]', '#[test] #[ignore]') } },
    'a check that matches no test': { ...task(REAL), check: 'cargo test lockout' },
    'calls what was a todo': {
      before: { 'src/lib.rs': 'pub fn discount(cents: u64, percent: u64) -> Result<u64, String> { todo!() }\n' },
      ...task('discount(1, 1);'),
    },
    'what already held': change('assert_eq!(discount(100, 50), Ok(50));'),
  },
  sound: {
    'inline, with warnings denied': task(REAL),
    'from outside': outside(REAL),
    'a changed function': { ...change(REAL), check: 'cargo test' },
    'a new field and a new variant': {
      before: { 'src/lib.rs': shapes('', '', '') },
      ...task('assert_eq!(Shape::new(Kind::Line).sides(), 1);', shapes(', pub scale: u8', ', scale: 1', 'Line')),
    },
    'types with no default': task('assert_eq!(Cart::new("a").add(1).add(2).size(), Size::Large);', CART),
  },
};
