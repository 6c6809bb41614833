<?xml version='1.0' encoding='UTF-8'?>
<checkstyle version='4.3'>
<file name='src/run.sh' >
<error line='2' column='1' severity='warning' message='Use &#39;cd ... &#124;&#124; exit&#39; or &#39;cd ... &#124;&#124; return&#39; in case cd fails.' source='ShellCheck.SC2164' />
<error line='2' column='4' severity='info' message='Double quote to prevent globbing and word splitting.' source='ShellCheck.SC2086' />
<error line='3' column='6' severity='warning' message='Quote this to prevent word splitting.' source='ShellCheck.SC2046' />
<error line='3' column='6' severity='info' message='Use &#36;&#40;...&#41; notation instead of legacy backticks &#96;...&#96;.' source='ShellCheck.SC2006' />
<error line='3' column='13' severity='info' message='Double quote to prevent globbing and word splitting.' source='ShellCheck.SC2086' />
</file>
</checkstyle>
