// py-astgen schema rust -o src/python_ast.rs
// cargo run | py-astgen render
mod python_ast;

use python_ast::{CmpOperator, Expr, Literal, Mod};

fn name(id: &str) -> Expr {
    Expr::Name { id: id.into() }
}

fn call(id: &str, value: i64) -> Box<Expr> {
    let number = Expr::Constant { value: Literal::IntLit { value }, kind: None };
    Box::new(Expr::Call { func: Box::new(name(id)), args: vec![number], keywords: vec![] })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let test = Expr::Compare {
        left: Box::new(name("a")),
        ops: vec![CmpOperator::Gt],
        comparators: vec![name("b")],
    };
    let tree = Expr::IfExp {
        test: Box::new(test),
        body: call("some_function", 100),
        orelse: call("some_other_function", 50),
    };
    println!("{}", serde_json::to_string(&tree)?);

    // Trees from `py-astgen parse --style serde` can be read too.
    for path in std::env::args().skip(1) {
        let parsed: Mod = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        println!("{}", serde_json::to_string(&parsed)?);
    }
    Ok(())
}
