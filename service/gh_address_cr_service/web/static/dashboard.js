// Every page works without these files.

import "./forms.js";
import "./live.js";

// A token in the fragment is never sent in a URL, so no log holds it.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  const form = document.getElementById("sign-in");
  if (!form) return;
  form.elements.token.value = token;
  if (!document.body.dataset.person) form.submit(); // A link alone does not make somebody another person.
}

takeToken();
addEventListener("hashchange", takeToken);
