from gh_address_cr.testing import ProducerSuite


class TestTodo(ProducerSuite):
    name = "todo"
    path = "src/app.py"
    faulty = "limit = 3  # TODO: read it from the settings\n"
    clean = "limit = settings.limit\n"

    def test_a_word_of_ones_own_selects_the_producer(self, sandbox):
        sandbox.commit({self.path: "limit = 3  # HACK\n"})
        assert "New HACK" in sandbox.run("review", "local", "--todo-word", "HACK").stdout
