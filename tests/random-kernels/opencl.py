"""Runs cases on the first OpenCL device. As a program, it answers pickled cases with pickled outcomes."""

import ctypes
import os
import pickle
import sys
import time
from contextlib import ExitStack
from ctypes import byref, c_int, c_size_t, c_uint, c_ulong, c_void_p
from typing import Optional, Union

from case import KERNEL, Argument, Case, Outcome
from memory import Fenced

DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_USE_HOST_PTR = 1 << 3
PROGRAM_BUILD_LOG = 0x1183

# Long enough for the driver to find a small kernel worth its full effort.
HEAT_SECONDS = 0.025


class OpenCLError(Exception):
    pass


def sizes(numbers: Optional[list[int]]) -> object:
    return numbers and (c_size_t * len(numbers))(*numbers)


class OpenCL:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, c_ulong(DEVICE_TYPE_ALL), 1, byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, c_ulong(0))

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[name](*arguments):
            raise OpenCLError(f"OpenCL error {status} from {name}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        function, status = self.library[name], c_int()
        function.restype = c_void_p
        handle = function(*arguments, byref(status))
        if status.value:
            raise OpenCLError(f"OpenCL error {status.value} from {name}")
        return c_void_p(handle)

    def build(self, source: str, releases: ExitStack) -> c_void_p:
        program = self.create(
            "clCreateProgramWithSource", self.context, 1, byref(ctypes.c_char_p(source.encode())), None
        )
        releases.callback(self.call, "clReleaseProgram", program)
        if self.library.clBuildProgram(program, 0, None, b"-w", None, None):
            log = ctypes.create_string_buffer(1 << 20)
            self.call(
                "clGetProgramBuildInfo",
                program,
                self.device,
                PROGRAM_BUILD_LOG,
                c_size_t(len(log)),
                log,
                None,
            )
            raise OpenCLError("the build failed: " + log.value.decode(errors="replace")[:1000])
        kernel = self.create("clCreateKernel", program, KERNEL.encode())
        releases.callback(self.call, "clReleaseKernel", kernel)
        return kernel

    def set_argument(
        self, kernel: c_void_p, index: int, argument: Argument, buffers: dict[str, c_void_p]
    ) -> None:
        if isinstance(argument, dict):
            self.call("clSetKernelArg", kernel, index, c_size_t(argument["local"]), None)
        else:
            value = buffers[argument] if isinstance(argument, str) else c_uint(argument)
            self.call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(value)), byref(value))

    def read(self, buffer: c_void_p, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call(
            "clEnqueueReadBuffer", self.queue, buffer, 1, c_size_t(0), c_size_t(size), data, 0, None, None
        )
        return data.raw

    def launch(self, case: Case, kernel: c_void_p) -> None:
        ranges = sizes(case.offset), sizes(case.global_size), sizes(case.local_size)
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, len(case.global_size), *ranges, 0, None, None)
        self.call("clFinish", self.queue)

    def outcome(self, case: Case, kernel: c_void_p, heat_seconds: float) -> Outcome:
        """Makes the case's launches on fresh buffers, then repeats the last one for `heat_seconds`."""
        memory = {name: Fenced(case.initial_contents(name), case.seed % 4 != 0) for name in case.buffers}
        buffers, outcome = {}, []
        with ExitStack() as releases:
            for name, host in memory.items():
                place = c_ulong(MEM_USE_HOST_PTR), c_size_t(host.size), c_void_p(host.address)
                buffers[name] = self.create("clCreateBuffer", self.context, *place)
                releases.callback(self.call, "clReleaseMemObject", buffers[name])
            for arguments in case.launches:
                for index, argument in enumerate(arguments):
                    self.set_argument(kernel, index, argument, buffers)
                self.launch(case, kernel)
                outcome.append({name: self.read(buffers[name], memory[name].size) for name in buffers})
            end = time.thread_time() + heat_seconds
            while time.thread_time() < end:
                self.launch(case, kernel)
        return outcome

    def run(self, case: Case, heat: bool) -> list[Outcome]:
        with ExitStack() as releases:
            kernel = self.build(case.source, releases)
            outcomes = [self.outcome(case, kernel, seconds) for seconds in [HEAT_SECONDS] * heat + [0]]
        return outcomes


def serve() -> None:
    # Whatever the driver prints goes to stderr, not among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        opencl = OpenCL()
    except OpenCLError as error:
        print(f"there is no OpenCL device: {error}", file=sys.stderr)
        sys.exit(os.EX_UNAVAILABLE)
    while sys.stdin.buffer.peek(1):  # type: ignore[attr-defined]
        answer: Union[list[Outcome], str]
        try:
            answer = opencl.run(*pickle.load(sys.stdin.buffer))
        except OpenCLError as error:
            answer = str(error)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
