"""Builds the library into the Python package. pip wants this file at the repository's top."""

from glob import glob
from pathlib import Path

from setuptools import Extension, setup  # type: ignore

NATIVE = Extension(
    "spillgram._native",
    sources=sorted(glob("bindings/python/*.c") + glob("lib/*/*.c")),
    include_dirs=[".", "lib/include"],
    libraries=["utf8proc", "m"],
    define_macros=[("SPILLGRAM_VERSION", f'"{Path("VERSION").read_text().strip()}"')],
    extra_compile_args=["-std=c11", "-O2", "-g0", "-ffp-contract=off", "-fvisibility=hidden"],
    py_limited_api=True,
)

setup(ext_modules=[NATIVE], options={"bdist_wheel": {"py_limited_api": "cp310"}})
