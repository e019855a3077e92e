-- py-astgen schema haskell -o PythonAst.hs
-- runghc Main.hs | py-astgen render
import Data.Aeson (eitherDecode, encode)
import qualified Data.ByteString.Lazy.Char8 as Bytes
import PythonAst
import System.Environment (getArgs)

call :: String -> Integer -> Expr
call name number = Call (Name name) [Constant (IntLit number) Nothing] []

tree :: Expr
tree = IfExp test (call "some_function" 100) (call "some_other_function" 50)
  where
    test = Compare (Name "a") [Gt] [Name "b"]

-- Trees from `py-astgen parse --style aeson` can be read too.
echo :: FilePath -> IO ()
echo path = do
  parsed <- eitherDecode <$> Bytes.readFile path
  either fail (Bytes.putStrLn . encode) (parsed :: Either String Mod)

main :: IO ()
main = Bytes.putStrLn (encode tree) >> getArgs >>= mapM_ echo
