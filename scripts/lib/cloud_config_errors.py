"""Reads a JSON list of cloud-configs, and prints the errors of each as a JSON list of lists.

The errors are those of `cloud-init schema`, and of the shells' syntax check on the scripts that cloud-init would
write. No command of a cloud-config is run.
"""

import contextlib
import functools
import io
import json
import re
import subprocess
import sys
import tempfile

from cloudinit import safeyaml, util
from cloudinit.config import schema

SCHEMA = schema.get_schema()
SHELL_OF = {"sh": "dash", "dash": "dash", "bash": "bash"}


def schema_problems(text):
    with tempfile.NamedTemporaryFile("wb") as file:
        file.write(text.encode())
        file.flush()
        try:
            # It prints deprecations, which are no errors.
            with contextlib.redirect_stdout(io.StringIO()):
                schema.validate_cloudconfig_file(file.name, SCHEMA)
        except schema.SchemaValidationError as error:
            return error.schema_errors
        except (RuntimeError, TypeError, ValueError) as error:
            return [("format", str(error))]
    return []


def schema_errors(text):
    """An error is named by its place without list indices, so that it keeps its name when items are added."""
    for path, message in schema_problems(text):
        place = "format" if path.startswith("format") else re.sub(r"\.\d+", "[]", path)
        unknown_keys = re.findall(r"'([^']*)'", message) if message.startswith("Additional properties") else []
        for name in [f"{place}.{key}" for key in unknown_keys] or [place]:
            yield {"name": name, "message": message}


def items(config, key):
    value = config.get(key)
    return value if isinstance(value, list) else []


def scripts(config):
    """Each script's name, the shell that reads it, and its text. The text is None if cloud-init cannot make it."""
    for key in ("bootcmd", "runcmd"):
        try:
            text = util.shellify(config.get(key) or [])
        except TypeError:
            text = None
        # /bin/sh is either, by the distribution.
        yield from ((key, shell, text) for shell in ("dash", "bash"))
        for item in items(config, key):
            if isinstance(item, list) and len(item) > 2 and item[1] == "-c" and str(item[0]) in SHELL_OF:
                yield f"a -c string of {key}", SHELL_OF[item[0]], str(item[2])
    for entry in items(config, "write_files"):
        content = entry.get("content") if isinstance(entry, dict) else None
        shebang = isinstance(content, str) and re.match(r"#!.*\b(sh|dash|bash)\b", content)
        if shebang:
            yield entry.get("path"), SHELL_OF[shebang[1]], content


@functools.cache
def syntax_error(shell, text):
    if text is None:
        return "cloud-init cannot join the commands"
    result = subprocess.run([shell, "-n"], input=text, capture_output=True, text=True, check=False)
    return result.stderr if result.returncode else None


def errors_of(text):
    errors = list(schema_errors(text))
    if any(error["name"] == "format" for error in errors):
        return errors
    for name, shell, script in scripts(safeyaml.load(text)):
        message = syntax_error(shell, script)
        if message is not None:
            errors.append({"name": f"{name} under {shell}", "message": message})
    return errors


json.dump([errors_of(text) for text in json.load(sys.stdin)], sys.stdout)
