<?xml version='1.0' encoding='utf-8'?>
<testsuite name="bandit" tests="2"><testcase classname="src/app.py" name="blacklist"><error more_info="https://bandit.readthedocs.io/en/1.9.4/blacklists/blacklist_imports.html#b404-import-subprocess" type="LOW" message="Consider possible security implications associated with the subprocess module.">Test ID: B404 Severity: LOW Confidence: HIGH
CWE: CWE-78 (https://cwe.mitre.org/data/definitions/78.html)
Consider possible security implications associated with the subprocess module.
Location src/app.py:2</error></testcase><testcase classname="src/app.py" name="subprocess_popen_with_shell_equals_true"><error more_info="https://bandit.readthedocs.io/en/1.9.4/plugins/b602_subprocess_popen_with_shell_equals_true.html" type="HIGH" message="subprocess call with shell=True identified, security issue.">Test ID: B602 Severity: HIGH Confidence: HIGH
CWE: CWE-78 (https://cwe.mitre.org/data/definitions/78.html)
subprocess call with shell=True identified, security issue.
Location src/app.py:7</error></testcase></testsuite>