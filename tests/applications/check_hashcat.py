"""hashcat finds a test word from the hash that Python has made of it. It also tests itself at each start."""

import base64
import hashlib
from pathlib import Path

from cases import add_case, main, output_of

WORD = "lane7"
SALT = b"pepper"


def recover(mode, digest, *attack):
    Path("words").write_text("".join(f"{stem}{n}\n" for stem in ("warp", "lane") for n in range(500)))
    Path("hash").write_text(digest + "\n")
    output = output_of(["hashcat", "--quiet", "--force", "--potfile-disable", "--opencl-device-types=1",
                        f"--hash-type={mode}", "hash", *attack])
    assert f"{digest}:{WORD}" in output and "self-test failed" not in output, output


def plain(algorithm):
    return hashlib.new(algorithm, WORD.encode()).hexdigest()


def pbkdf2():
    key = hashlib.pbkdf2_hmac("sha256", WORD.encode(), SALT, 100)
    return f"sha256:100:{base64.b64encode(SALT).decode()}:{base64.b64encode(key).decode()}"


MASK = ["--attack-mode=3", "?l?l?l?l?d"]
add_case("md5_mask", recover, 0, plain("md5"), "-O", *MASK)
add_case("sha1_words", recover, 100, plain("sha1"), "words")
add_case("sha256_mask", recover, 1400, plain("sha256"), *MASK)
add_case("sha512_words", recover, 1700, plain("sha512"), "-O", "words")
add_case("pbkdf2_words", recover, 10900, pbkdf2(), "words")

main()
