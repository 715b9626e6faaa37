"""Running `gensw trace` in a folder of the test's own, and looking things up in the result."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

GENSW, PRODUCER = os.environ["GENSW"], os.environ["PRODUCER"]


class TraceCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a trace ")))
        self.path = self.folder / "out.json"

    def gensw(self, *arguments, status=0):
        result = subprocess.run([GENSW, *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def load(self):
        trace = json.loads(self.path.read_text())
        self.events, self.other = trace["traceEvents"], trace["otherData"]

    def trace(self, *command, status=0):
        result = self.gensw("trace", "-o", "out.json", "--", *command, status=status)
        self.assertEqual(os.listdir(self.folder), ["out.json"])
        self.load()
        return result

    def record(self, *command):
        """Traces a program that is correct and ends well."""
        self.trace(*command)
        self.assertEqual((self.other["misuse"], self.other["cut_short"]), ({}, False))

    def play(self, scenario):
        self.record(PRODUCER, scenario)

    def find(self, phase, name=None):
        return [event for event in self.events if event["ph"] == phase and name in (None, event["name"])]

    def spans(self, name):
        ends = {event["id"]: event["ts"] for event in self.find("e", name)}
        return [(event["args"], round(ends[event["id"]] - event["ts"], 3)) for event in self.find("b", name)]

    def costs(self, name):
        """Tasks, total time and wall time of each group of that name."""
        return [(args["task_count"], args["task_time_us"], wall) for args, wall in self.spans(name)]

    def durations(self):
        return {event["name"]: event["dur"] for event in self.find("X")}

    def arrows(self):
        tasks = {(event["tid"], event["ts"]): event["name"] for event in self.find("X")}
        ends = {event["id"]: tasks[event["tid"], event["ts"]] for event in self.find("f")}
        return {(tasks[s["tid"], s["ts"]], s["name"], ends[s["id"]]) for s in self.find("s")}

    def values(self, counter):
        return [event["args"]["value"] for event in self.find("C", counter)]
