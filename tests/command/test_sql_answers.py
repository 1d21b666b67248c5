"""SQL gives the answers that Spark gave. tests/judges records them, and tries more at random."""

from answers import FAILS, FOLDER, REFUSED, in_full, recorded, widens_answers
from statements import SqlTest
from support import swept


class Answers(SqlTest):
    def test_each_answer_is_sparks_and_what_fails_there_fails_here(self):
        cases = [case for path in sorted(FOLDER.iterdir()) for case in swept(recorded(path).items())]
        self.assertGreater(len(cases), 100)
        for (case, spark), ours in zip(cases, widens_answers([in_full(case) for case, _ in cases]), strict=True):
            with self.subTest(case):
                if spark == FAILS or spark.startswith(REFUSED):
                    self.assertRegex(ours, f"^{FAILS}: ")
                else:
                    self.assertEqual(ours, spark)
