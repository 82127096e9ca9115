"""Huge headers and compression bombs are refused as bad input, under a 1 GiB cap on memory."""
import os
import resource

import bombs
from judge import Judge


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


class Limits(Judge):
    def test_bombs(self):
        capped = dict(preexec_fn=cap_memory, env=dict(os.environ, OPENBLAS_NUM_THREADS="1"))
        if "AddressSanitizer" in self.dump(self.work, {}, **capped).stderr:
            print("no cap on memory, since ASan cannot start under one")
            capped = {}
        for name, (path, message) in bombs.write_all(self.work).items():
            with self.subTest(name):
                run = self.dump(path, {}, **capped)
                self.assertEqual(run.returncode, 1, run.stderr)
                self.assertIn(message, run.stderr)
