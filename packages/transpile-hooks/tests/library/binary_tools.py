import binascii
import io
import struct
from array import array

from show import show

for layout, values in (
    ("<hIq", (-2, 7, 2**60)),
    (">2B3s?", (1, 2, b"ab", True)),
    ("bxdf", (1, 0.1, 2.0)),
    ("!lH", (-1, 65535)),
):
    data = struct.pack(layout, *values)
    print(
        data,
        struct.calcsize(layout),
        struct.unpack(layout, data),
        binascii.crc32(data),
        binascii.hexlify(data),
    )
show(lambda: struct.unpack("i", b"a"), lambda: struct.pack("i"), lambda: struct.pack("i", "a"))
numbers = array("h", [1, -2])
numbers.append(3)
numbers += numbers[:1]
print(numbers, bytes(numbers), array("f", [0.1]), array("B", b"ab"), numbers == array("i", numbers))
buffer = bytearray(b"abcdef")
view = memoryview(buffer)[1:5]
view[::2] = b"XY"
print(buffer, bytes(view), view[-1], view == b"XcYe", len(view), view.hex())
for file, text in (io.StringIO("one\ntwo\n"), "x"), (io.BytesIO(b"one\ntwo\n"), b"x"):
    print(
        file.readline(),
        file.write(text),
        file.seek(10),
        file.write(text),
        file.getvalue(),
        file.seek(0),
        file.read(2),
        file.readlines(),
        file.truncate(3),
        file.getvalue(),
    )
