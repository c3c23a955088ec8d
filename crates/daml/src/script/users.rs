//! A participant's users and their rights.

use super::Runner;
use super::answer::unknown_form;
use crate::eval::Result;
use crate::value::Value;
use std::collections::BTreeMap;

const LONGEST_ID: usize = 128;

/// Each user's record and rights, by id.
pub type Users = BTreeMap<String, (Value, Vec<Value>)>;

fn id_of(value: &Value) -> String {
    value.all_parts().find_map(Value::as_str).unwrap_or_default().into()
}

impl Runner<'_, '_> {
    pub fn manage_users(&mut self, name: &str, question: &Value) -> Result<Value> {
        if name == "ValidateUserId" {
            let id = self.text(question, "name")?;
            let is_valid = (1..=LONGEST_ID).contains(&id.len())
                && id.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"@^$.!`-#+'~_|:()".contains(&letter));
            return Ok(Value::optional((!is_valid).then(|| Value::text(&format!("`{id}` can't be a user's id")))));
        }
        if name == "ListAllUsers" {
            return Ok(Value::list(self.users.values().map(|(user, _)| user.clone())));
        }
        let user = self.field(question, if name == "CreateUser" { "user" } else { "userId" })?;
        let id = id_of(user);
        if self.users.contains_key(&id) == (name == "CreateUser") {
            return Ok(Value::None);
        }
        let (user, mut rights) = self.users.remove(&id).unwrap_or_else(|| (user.clone(), Vec::new()));
        let mut changed = Vec::new();
        for right in self.listed(question, "rights") {
            let held = rights.iter().position(|held| self.machine.are_equal(held, right).unwrap_or_default());
            match (held, name == "RevokeUserRights") {
                (Some(index), true) => changed.push(rights.remove(index)),
                (None, false) => [&mut changed, &mut rights].into_iter().for_each(|list| list.push(right.clone())),
                _ => {}
            }
        }
        let answer = match name {
            "CreateUser" | "DeleteUser" => Value::Unit,
            "GetUser" => user.clone(),
            "ListUserRights" => Value::list(rights.clone()),
            "GrantUserRights" | "RevokeUserRights" => Value::list(changed),
            _ => return unknown_form(name),
        };
        self.users.extend((name != "DeleteUser").then_some((id, (user, rights))));
        Ok(Value::Some(answer.into()))
    }
}
