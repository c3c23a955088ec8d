//! Decodes a package's tables and definitions.

use super::Result;
use super::reference::{Decoder, entry};
use super::wire::{Field, Message};
use crate::lf::{Choice, DataId, Expr, Instance, Interface, Key, ModuleId, Name, Operation, PackageId, Program, Shape, Template};
use rustc_hash::FxHashMap;

pub fn decode(
    program: &mut Program,
    package_ids: &FxHashMap<String, PackageId>,
    package: PackageId,
    content: Field,
    fuel: &mut usize,
) -> Result<()> {
    let message = content.message()?;
    let strings: Vec<Name> = message.all(2).map(|text| Ok(program.name(text.text()?))).collect::<Result<_>>()?;
    let imports = message.child(9)?.all(1).map(|hash| Ok(program.name(hash.text()?))).collect::<Result<_>>()?;
    if let Some(metadata) = message.find(4) {
        let metadata = metadata.message()?;
        program[package].name = program[entry(&strings, metadata.get(1).number())?].into();
        program[package].version = program[entry(&strings, metadata.get(2).number())?].into();
    }
    let mut decoder = Decoder {
        major: program[package].language.0,
        keeps_spans: !program[package].is_standard(),
        program,
        package,
        module: ModuleId::default(),
        strings,
        dotted: Vec::new(),
        types: Vec::new(),
        expressions: message.all(7).collect(),
        imports,
        type_variables: Vec::new(),
        fuel,
        depth: 0,
        package_ids,
        modules: FxHashMap::default(),
    };
    decoder.dotted = decoder.each(&message, 3, Decoder::dotted_entry)?;
    for field in message.all(5) {
        let shared = decoder.sized_type(field)?;
        decoder.types.push(shared);
    }
    decoder.each(&message, 1, Decoder::definitions).map(drop)
}

impl<'a> Decoder<'_, 'a> {
    fn dotted_entry(&mut self, message: Message<'a>) -> Result<Name> {
        let segments: Vec<Name> =
            message.numbers(1)?.into_iter().map(|index| entry(&self.strings, index)).collect::<Result<_>>()?;
        if let [only] = segments[..] {
            return Ok(only);
        }
        self.spend(segments.iter().map(|&segment| self.program[segment].len()).sum())?;
        let text = segments.iter().map(|&segment| &self.program[segment]).collect::<Vec<_>>().join(".");
        Ok(self.program.name(&text))
    }

    fn definitions(&mut self, module: Message<'a>) -> Result<()> {
        let name = self.dotted_name(&module, 1, [8, 1])?;
        self.module = self.program.module_id(self.package, name);
        let [synonyms, types, values, templates, exceptions, interfaces] = self.by([9, 5, 6, 7, 10, 11], [3, 4, 5, 6, 7, 8]);
        self.each(&module, synonyms, Self::synonym)?;
        self.each(&module, types, Self::data_type)?;
        self.each(&module, values, Self::value)?;
        self.each(&module, templates, Self::template)?;
        self.each(&module, exceptions, Self::exception)?;
        self.each(&module, interfaces, Self::interface).map(drop)
    }

    /// The type that a definition is about, which takes the definition's place in the source.
    fn subject(&mut self, message: &Message<'a>, plain: u32, interned: [u32; 2], location: [u32; 2]) -> Result<DataId> {
        let name = self.dotted_name(message, plain, interned)?;
        let id = self.program.data_id(self.module, name);
        self.program[id].span = self.span(message.find(self.by(location[0], location[1])))?.or(self.program[id].span);
        Ok(id)
    }

    fn parameters(&mut self, message: &Message<'a>) -> Result<Vec<Name>> {
        self.each(message, self.by(2, 3), |this, bound| this.name(&bound, 1, [3, 3]))
    }

    fn synonym(&mut self, message: Message<'a>) -> Result<()> {
        let id = self.subject(&message, 1, [8, 2], [4, 1])?;
        self.program[id].parameters = self.parameters(&message)?;
        self.program[id].shape = Shape::Synonym(self.of_type(message.get(self.by(3, 4)))?);
        Ok(())
    }

    fn data_type(&mut self, message: Message<'a>) -> Result<()> {
        let id = self.subject(&message, 1, [8, 2], [6, 1])?;
        self.program[id].parameters = self.parameters(&message)?;
        self.program[id].shape = match self.by([3, 4, 7], [5, 6, 7]).map(|number| message.find(number)) {
            [Some(record), _, _] => Shape::Record(self.each(&record.message()?, 1, Self::typed_name)?),
            [_, Some(variant), _] => Shape::Variant(self.each(&variant.message()?, 1, Self::typed_name)?),
            [_, _, Some(constructors)] => {
                let constructors = constructors.message()?;
                let interned = constructors.numbers(2)?.into_iter().map(|index| entry(&self.strings, index));
                let plain = constructors.all(1).map(|name| Ok(self.program.name(name.text()?)));
                Shape::Enum(interned.chain(plain).collect::<Result<_>>()?)
            }
            _ => Shape::Interface,
        };
        Ok(())
    }

    fn value(&mut self, message: Message<'a>) -> Result<()> {
        let [signature, body, location] = self.by([1, 2, 5], [2, 3, 1]);
        let signature = message.child(signature)?;
        let name = self.value_name(&signature, 1, [3, 1])?;
        let id = self.program.value_id(self.module, name);
        self.program[id].span = self.span(message.find(location))?;
        self.program[id].signature = Some(self.of_type(signature.get(2))?);
        self.program[id].body = Some(self.expr(message.get(body))?);
        Ok(())
    }

    fn function(&mut self, parameters: &[Name], body: Field<'a>) -> Result<Expr> {
        Ok(Expr::lambda(parameters.to_vec(), self.expr(body)?))
    }

    fn template(&mut self, message: Message<'a>) -> Result<()> {
        let id = self.subject(&message, 1, [12, 1], [9, 8])?;
        let this = self.name(&message, 2, [11, 2])?;
        let [precondition, signatories, choices, observers, key, instances] = self.by([4, 5, 7, 8, 10, 13], [3, 4, 6, 7, 9, 10]);
        let template = Template {
            precondition: self.function(&[this], message.get(precondition))?,
            signatories: self.function(&[this], message.get(signatories))?,
            observers: self.function(&[this], message.get(observers))?,
            key: message.find(key).map(|key| self.key(this, &key.message()?)).transpose()?,
            instances: self.each(&message, instances, |decoder, instance| {
                let interface = decoder.data_ref(instance.get(1))?;
                decoder.instance(interface, id, this, &instance.child(2)?)
            })?,
        };
        self.program[id].template = Some(template.into());
        self.program[id].choices = self.each(&message, choices, |decoder, choice| decoder.choice(this, &choice))?;
        Ok(())
    }

    fn key(&mut self, this: Name, message: &Message<'a>) -> Result<Key> {
        let body = match message.find(2) {
            Some(simple) => self.simple_key(this, simple)?,
            None => self.expr(message.get(4))?,
        };
        Ok(Key {
            of_type: self.of_type(message.get(1))?,
            body: Expr::lambda([this], body),
            maintainers: self.expr(message.get(3))?,
        })
    }

    fn simple_key(&mut self, this: Name, field: Field<'a>) -> Result<Expr> {
        self.nested(|decoder| match field.message()?.chosen(0)? {
            (1, path) => {
                let mut steps = Vec::new();
                for step in path.message()?.all(2) {
                    let step = step.message()?;
                    let project = Operation::Project(decoder.applied_data(&step)?, decoder.name(&step, 2, [3, 3])?);
                    steps.push((this, Expr::operate(project, [Expr::Variable(this)])));
                }
                Ok(Expr::bind(steps, Expr::Variable(this)))
            }
            (_, record) => {
                let record = record.message()?;
                let fields = decoder.each(&record, 2, |decoder, field| decoder.simple_key(this, field.get(2)))?;
                Ok(Expr::operate(Operation::Record(decoder.applied_data(&record)?), fields))
            }
        })
    }

    fn choice(&mut self, this: Name, message: &Message<'a>) -> Result<Choice> {
        let [consuming, controllers, observers, authorizers, binder, result, body, location] =
            self.by([2, 3, 11, 12, 4, 5, 6, 8], [3, 4, 5, 1001, 6, 8, 9, 1]);
        let (parameter, argument) = self.typed_name(message.child(binder)?)?;
        let id = self.name(message, 7, [10, 10])?;
        let mut optional = |number: u32| message.find(number).map(|body| self.function(&[this, parameter], body)).transpose();
        Ok(Choice {
            observers: optional(observers)?,
            authorizers: optional(authorizers)?,
            name: self.name(message, 1, [9, 2])?,
            span: self.span(message.find(location))?,
            is_consuming: message.get(consuming).number() != 0,
            argument,
            result: self.of_type(message.get(result))?,
            controllers: self.function(&[this, parameter], message.get(controllers))?,
            body: self.function(&[this, parameter, id], message.get(body))?,
        })
    }

    fn instance(&mut self, interface: DataId, template: DataId, this: Name, body: &Message<'a>) -> Result<Instance> {
        let methods = self
            .each(body, 1, |decoder, method| Ok((decoder.string(method.get(1))?, decoder.function(&[this], method.get(2))?)))?;
        Ok(Instance { interface, template, view: self.function(&[this], body.get(2))?, methods })
    }

    fn exception(&mut self, message: Message<'a>) -> Result<()> {
        let id = self.subject(&message, 0, [1, 1], [2, 2])?;
        self.program[id].message = Some(self.expr(message.get(3))?);
        Ok(())
    }

    fn interface(&mut self, message: Message<'a>) -> Result<()> {
        let id = self.subject(&message, 0, [2, 2], [1, 1])?;
        let this = self.string(message.get(4))?;
        let [instances, view, requires] = self.by([6, 8, 9], [0, 6, 7]);
        let interface = Interface {
            view: self.of_type(message.get(view))?,
            methods: self
                .each(&message, 3, |decoder, method| Ok((decoder.string(method.get(2))?, decoder.of_type(method.get(3))?)))?,
            requires: message.all(requires).map(|required| self.data_ref(required)).collect::<Result<_>>()?,
            instances: self.each(&message, instances, |decoder, instance| {
                let template = decoder.data_ref(instance.get(1))?;
                decoder.instance(id, template, this, &instance.child(2)?)
            })?,
        };
        self.program[id].interface = Some(interface.into());
        self.program[id].choices = self.each(&message, 5, |decoder, choice| decoder.choice(this, &choice))?;
        Ok(())
    }
}
