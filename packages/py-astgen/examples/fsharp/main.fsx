// py-astgen schema fsharp -o PythonAst.fs
// dotnet fsi -r:PATH/TO/Newtonsoft.Json.dll main.fsx | py-astgen render
#load "PythonAst.fs"

open PythonAst

let call name number = Call(Name name, [ Constant(IntLit number, None) ], [])
let test = Compare(Name "a", [ Gt ], [ Name "b" ])
let tree = IfExp(test, call "some_function" 100L, call "some_other_function" 50L)

printfn "%s" (Newtonsoft.Json.JsonConvert.SerializeObject tree)

// Trees from `py-astgen parse --style newtonsoft` can be read too.
for path in Array.tail fsi.CommandLineArgs do
    let parsed = Newtonsoft.Json.JsonConvert.DeserializeObject<Mod>(System.IO.File.ReadAllText path)
    printfn "%s" (Newtonsoft.Json.JsonConvert.SerializeObject parsed)
