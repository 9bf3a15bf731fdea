import{card as We,empty as Ge,html as q,label as Ye,number as Ke,openToolForm as ie,readable as Ve,useRemote as Je}from"../greenroom.js";var Qe={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function W(e,t){let{campaigns:o,next_cursor:i}=await e.read("list_campaigns",t&&{cursor:t}),n=i?(await W(e,i)).campaigns:[];return{campaigns:[...o,...n]}}function re({workspace:e}){let[t,o]=Je(e,()=>Promise.all([W(e),e.read("get_campaign_results")])),n=q`<button class="primary" onClick=${()=>ie(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function r({id:s,...d},m){let{name:u,...c}=d,p=q`
      <button class="small" onClick=${()=>ie(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(d),editing:d,fixed:{campaignId:s}})}>Edit</button>`,f=([g,b])=>q`
      <a href=${e.href(`influencers?campaignId=${s}${b}`)}>
        <b>${Ke(m?.[g]??0)}</b><small>${Ye(g)}</small>
      </a>`;return We({title:u,actions:p},q`<div class="stack">
        <div class="campaign-results">${Object.entries(Qe).map(f)}</div>
        ${Ve(c)}
      </div>`)}function a([{campaigns:s},{results:d}]){let m=({id:u})=>d.find(c=>c.campaignId===u);return s.length?q`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${n}
      </div>
      ${s.map(u=>r(u,m(u)))}
    </div>`:Ge("send","No campaigns yet","A campaign's brief tells the agent what to write.",n)}return o??a(t)}import{badge as de,html as O,number as nt,only as ot,readable as st}from"../greenroom.js";import{confirmDanger as ze,count as Ze,html as J,openDialog as et,toast as tt}from"../greenroom.js";var le=(e,{id:t,notes:o},i,n)=>e.act("answer_check",{influencerId:t,notes:o,mayContact:i},n),ce=({handle:e,notes:t})=>J`<p class="option"><span><small>Notes on @${e}</small>${t}</span></p>`;function Q(e,t,o){let i=[...t],n=t.length>1?Ze(t.length,"influencer"):`@${t[0].handle}`;async function r(){for(;i.length;i.shift())await le(e,i[0],!0,{wait:i.length===1});tt(`${n} may be contacted.`),o?.()}et({title:`May ${n} be contacted?`,action:"Allow contact",deliberate:!0,submit:r,body:()=>J`${t.map(ce)}<p>Email that is already approved will be sent.</p>`})}function A(e,t){if(!t.needs_check)return t.notes&&ce(t);let o=()=>ze({title:`Do not contact @${t.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>le(e,t,!1)});return J`<div class="notice warn stack check">
    <b>Nothing goes to @${t.handle} until someone answers this note.</b>
    <q>${t.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>Q(e,[t])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}var at={model:"the model",template:"a template, not a model",agent:"the agent"},me={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:t})=>Object.fromEntries(e.proposal_data.variants.map((o,i)=>[i+1,()=>t({variant:i+1})])),preview:rt,editor({proposal:e,schema:t,choices:o}){let{variants:i,subject:n}=e.proposal_data,r=n===null?["text"]:["subject","text"];return{schema:{...ot(t,r),required:r},initial:{subject:n,text:i[o.variant-1]}}}},it=({proposal_data:e,result:t})=>e.variants.indexOf(t?.text)+1;function rt({workspace:e,proposal:t,choices:o,choose:i}){let{influencer:n,campaign:r,to:a,subject:s,variants:d,grade:m,generator:u}=t.proposal_data,{from:c,signature:l,note:p,notes:f,held:g}=t.proposal_data,b=!!i&&n.needs_check,w=it(t),_=t.status==="executed"?"Sent":"Approved",h=n.followers!==null&&`${nt(n.followers)} followers`,$=[n.name,`@${n.handle}`,h,m&&`grade ${m}`],k=(y,v)=>O`<label class="option">
    ${i&&O`<input type="radio" name="variant" checked=${o.variant===v+1}
        onInput=${()=>i({variant:v+1})} />`}
    <span><small>Variant ${v+1} ${w===v+1&&de("sent",_)}</small>${y}</span>
  </label>`;return O`
    ${p&&O`<p class="notice warn">${p}</p>`}
    ${i&&g&&!b&&O`<p class="notice warn">${g}</p>`}
    ${A(e,{...n,notes:f,needs_check:b})}
    ${st({to:$.filter(Boolean).join(" · "),by:a?`Email to ${a}`:"Instagram DM, which you send by hand",...c&&{from:c},campaign:r.name,...s&&{subject:s}})}
    <fieldset class="variants">
      <legend>Written by ${at[u]}</legend>
      ${d.map(k)}
    </fieldset>
    ${l&&O`<p class="option"><span><small>Signature</small>${l}</span></p>`}
    ${t.result?.text&&!w&&O`<p class="option">
        <span><small>The reviewer's text ${de("sent",_)}</small>${t.result.text}</span>
      </p>`}`}import{confirmDanger as kt,empty as Ct,html as R,moment as St,openDialog as Et,toast as xt}from"../greenroom.js";import{card as lt,count as ct,html as T,useEffect as dt,usePager as mt,useRemote as ut}from"../greenroom.js";var ue=({deliveries:e,held:t,next:o})=>!e.length&&!t&&!o;function x(e,t,{intro:o,none:i,actions:n}){let r=mt(),a=c=>e.read("list_deliveries",c),[s,d]=ut(e,a,{state:t,after:r.cursor});dt(()=>{r.cursor&&s&&ue(s)&&r.reset()},[s]);function m(c){let{influencerId:l,campaignId:p,handle:f,name:g,campaign:b,to:w,subject:_,text:h}=c,{error:$,obstacle:k,sender:y}=c,v=t!=="failed"&&(k??c.waiting),C=c.needs_check&&(t==="ready"?!c.block:!k),F={title:g?`${g} (@${f})`:`@${f}`,about:[b,w,y&&`from ${y}`].filter(Boolean).join(" · ")};return T`<div key="${l}/${p}">${lt(F,T`
      <div class="stack">
        ${$&&T`<p class="notice bad">${$}</p>`}
        ${v&&!C&&T`<p class="notice warn">${v}</p>`}
        ${t!=="sent"&&A(e,{...c,id:l})}
        <p class="option"><span>${_&&T`<small>${_}</small>`}${h}</span></p>
      </div>
      <footer>${n(c,{influencerId:l,campaignId:p})}</footer>`)}</div>`}function u({deliveries:c,held:l,held_back:p,next:f}){return ue(s)?[i,r.view(null)]:T`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${c.map(m)}
      ${l>0&&T`<section class="stack" aria-label="Held back">
          <h2>Held back: ${ct(l,"message")}</h2>
          ${p.map(m)}
        </section>`}
      ${r.view(f)}
    </div>`}return d??u(s)}import{badge as U,closeDialogs as pe,confirmDanger as he,html as I,moment as z,number as gt,openDialog as $t,readable as bt,useRemote as wt}from"../greenroom.js";import{only as pt,openForm as ht}from"../greenroom.js";var ft=["handle","name","email","followers","grade","category","bio","notes"];async function G(e,t){let{input:o}=await e.get("forms/add_influencer");for(let n of["handle","email"])o.properties[n].format="text";let i=n=>e.act("update_influencer",{...n,influencerId:t.id,liftX:t.grade==="X"});ht({title:t?`Edit @${t.handle}`:"Add an influencer",action:"Save",schema:pt(o,ft),initial:t,submit:n=>t?i(n.changes()):e.act("add_influencer",n.values())})}var fe={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},yt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function vt(e){return e?e.error?.code==="delivery_unknown"?U("pending","Outcome unknown"):e.error?.code==="cancelled"?U("cancelled"):U(e.status,e.captured?"Captured locally":void 0):U("none","No draft")}function _t({channel:e,email:t,sender:o,sent_at:i,approved_at:n,error:r}){let a=e==="dm"?"Instagram DM":`Email to ${t}`,s=i?`sent ${z(i)}`:n&&`approved ${z(n)}`;return[a,o&&`from ${o.address}`,s,r?.error].filter(Boolean).join(" · ")}function N(e,{id:t,handle:o},i){function n(l){return pe(),G(e,l)}function r({handle:l,grade:p}){pe();let f=p==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";he({title:`Delete @${l}?`,text:`Their details, drafts and replies are erased for good. ${f}`,action:"Delete",submit:()=>e.act("delete_influencer",{influencerId:t}).then(i)})}let a=({email:l,suppressed:p})=>he({title:`Allow email to ${l}?`,text:`${fe[p]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",submit:()=>e.act("allow_address",{influencerId:t})}),s=(l,p)=>e.act("enroll_influencer",{influencerId:t,campaignId:l,enrolled:p}),d=({campaignId:l,campaignName:p,enrolled:f,draft:g})=>I`<li>
    <div class="lines">
      <b>${p}</b>
      ${g&&I`<small>${_t(g)}</small><small>${g.text}</small>`}
    </div>
    ${vt(g)}
    <button type="button" class="small" onClick=${()=>s(l,!f)}>
      ${f?"Take out":"Enrol again"}
    </button>
  </li>`,m=({id:l,kind:p,sender:f,subject:g,text:b,received_at:w})=>I`
    <div class="option" key=${l}>
      <span>
        <small>${U(null,...yt[p])} ${f} · ${z(w)} · ${g}</small>
        ${b}
      </span>
    </div>`;function u(l){let{name:p,email:f,followers:g,grade:b,category:w,bio:_,enrollments:h,replies:$}=l;return I`
      ${l.suppressed&&I`<div class="notice warn row lead">
          <span>${fe[l.suppressed]}, so it gets no email.</span>
          ${b!=="X"&&I`<button type="button" class="small" onClick=${()=>a(l)}>Allow again</button>`}
        </div>`}
      ${A(e,l)}
      ${bt({name:p,email:f,followers:gt(g),grade:b,category:w,bio:_})}
      <div class="row">
        <button type="button" onClick=${()=>n(l)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>r(l)}>Delete</button>
      </div>
      ${$.length>0&&I`<h3>Replies</h3>${$.map(m)}`}
      ${h.length>0&&I`<h3>Campaigns</h3><ul class="rows card sample">${h.map(d)}</ul>`}`}function c(){let l=()=>e.read("get_influencer",{influencerId:t}),[p,f]=wt(e,l);return f??u(p)}$t({title:`@${o}`,body:c})}var ge="delivery_unknown",$e=e=>`It was last approved at ${St(e)}. Look in your sent mail from then on.`;function be({workspace:e}){function t(n,r){let{handle:a,error_code:s,approved_at:d}=n,{resend_to:m,resend_from:u}=n;async function c(){await e.act("resend_message",{...r,to:m,sender:u,approvedAt:d}),xt(m?`The email to @${a} is queued again.`:`The DM to @${a} is under Ready to send again.`)}if(s!==ge)return c();let l=`It may have reached @${a}. ${$e(d)} Otherwise they could get it twice.`;return kt({title:`Send it again, to ${m}?`,text:l,action:"Send again",submit:c})}let o=({to:n,approved_at:r},a,s)=>Et({title:`Record the email to ${n} as ${s?"sent":"not sent"}?`,body:()=>R`<p>${$e(r)} This cannot be changed later.</p>`,action:s?"It was sent":"It was not sent",submit:()=>e.act("resolve_message",{...a,happened:s,approvedAt:r})});function i(n,r){let{influencerId:a,handle:s,error_code:d,resend_to:m,obstacle:u}=n,c=n.resend_from===n.sender?"":` from ${n.resend_from}`;return R`
      ${u&&R`<small>It cannot be sent again. ${u}</small>`}
      ${d===ge&&R`<button onClick=${()=>o(n,r,!0)}>It was sent</button>
          <button onClick=${()=>o(n,r,!1)}>It was not sent</button>`}
      ${u?R`<button onClick=${()=>N(e,{id:a,handle:s})}>Open @${s}</button>`:R`<button class="wraps" onClick=${()=>t(n,r)}>
              ${m?`Send again to ${m}${c}`:"Move to Ready to send"}
            </button>`}`}return x(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:Ct("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:i})}import{badge as De,card as Jt,count as Oe,empty as Te,html as E,label as Qt,labelled as te,number as Ae,searchBox as zt,select as P,table as Zt,tickBox as en,useEffect as tn,useRemote as Ne,useSelection as nn}from"../greenroom.js";import{count as we,openForm as It,toast as Dt}from"../greenroom.js";var Z=50;function ye(e,t,o){async function i(r){let[a,s]=[[...o.ids],r.values().campaign],d=0;for(;a.length;)try{let u={campaignId:s,influencerIds:a.slice(0,Z)};await e.act("enroll_influencer",u,{wait:a.length<=Z}),a.splice(0,Z)}catch(u){let c=a.indexOf(u.details?.influencerId);if(c<0)throw u;a.splice(c,1),d+=1}let m=d?` Left out ${we(d,"influencer")} that had been deleted.`:"";Dt(`Enrolled in ${t[s]}.${m}`),o.clear()}let n=Object.keys(t);It({title:`Enrol ${we(o.ids.length,"influencer")}`,intro:!n.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:n,names:t}},required:["campaign"]},submit:i})}import{useEffect as Ot,useState as Tt}from"../greenroom.js";var At=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function ve(e){let t=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(At.map(n=>[n,t.get(n)??""])),i=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:i,campaignId:t.get("campaignId")??e??""}}function _e(e){let[t,o]=Tt(()=>ve(e));Ot(()=>{let n=()=>o(ve(e));return addEventListener("hashchange",n),()=>removeEventListener("hashchange",n)},[]);function i(n){let r={...t,page:1,...n};r.campaignId||Object.assign(r,{draftStatus:"",outcome:""});let a=Object.entries(r).filter(([d,m])=>d==="page"?m>1:m||d==="campaignId"&&e),s=a.length?`?${new URLSearchParams(a)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+s),o(r)}return[t,i]}import{bar as Xt,count as Ee,html as V,loading as Ht,number as M,openDialog as Wt,Store as Gt,toast as Yt,useStore as Kt}from"../greenroom.js";import{count as B,html as S,label as Nt,labelled as ke,number as X,select as j,table as Rt}from"../greenroom.js";var jt=5,ee=500,Mt={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},Ce={"":"Only wishes about contact",ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...ke(["name","first_name","last_name","email","followers","grade","category"]),...ke(["bio","notes","status","platform","needs_check"]),opt_out:"Do not contact",opt_in:"May be contacted"},Pt=["ignore","notes","status","opt_out","opt_in"],Lt={rows:{opt_out:"Do not contact them",people:"Ordinary people",ignore:"Leave out"},columns:{opt_out:"Yes means do not contact",opt_in:"Yes means may be contacted",notes:"Keep it as notes",ignore:"Do not import it"}},K=e=>e.questions.filter(({answer:t})=>!t).length,Se=(e,t)=>[e.sheet?.questions.length>0&&Ft(e,t),e.sheet&&!K(e.sheet)&&qt(e.sheet),Ut(e,t),e.sheet?.rows.length>0&&Bt(e.sheet.rows)];function Ft({sheet:e,choices:t},o){function i({text:r,choice:a,key:s,answers:d,answer:m}){let u=Object.fromEntries(d.map(l=>[l,Lt[a][l]])),c=l=>o({choices:{...t,[a]:{...t[a],[s]:l}}});return S`<div class="question" key="${a} ${s} ${r}">
      <span>${r}</span>
      ${j(r,m??"",{...!m&&{"":"Choose…"},...u},c)}
    </div>`}let n=K(e);return S`<div class="notice stack ${n?"warn":""}">
    <b>${n?`Answer ${B(n,"question")} before anything is imported`:"Your answers"}</b>
    ${e.questions.map(i)}
  </div>`}function qt({source:e,rows:t,held:o,opt_outs:i,refused:n,warnings:r,layout:a}){let s=t.filter(p=>p.grade==="X").map(p=>`@${p.handle}`),d=new Set(o),m=t.filter(p=>d.has(p.handle)).map(p=>`@${p.handle}: ${p.notes??""}`),u=p=>p.map(({row:f,cause:g})=>`Row ${f}: ${g}`),c=i.length,l=[`Read as ${e}.`,a.sheets.length>1&&`The file has ${B(a.sheets.length,"sheet")}.`,c>0&&`${X(c)} more ${c>1?"addresses":"address"} opted out.`];return S`
    <div>
      <h3>${B(t.length,"row")} ready to import</h3>
      <p class="muted">${l.filter(Boolean).join(" ")}</p>
    </div>
    ${Y(s,`${X(s.length)} will be graded X, do not contact`)}
    ${Y(m,`${X(m.length)} will get nothing until their note has been answered`)}
    ${Y(u(n),`${B(n.length,"row")} will be left out`)}
    ${Y(u(r),`${B(r.length,"cell")} to check, in rows that will be imported`)}`}function Y(e,t){return e.length?S`<div class="notice warn row-notes">
    <b>${t}</b>
    <ul tabindex="0" aria-label=${t}>
      ${e.slice(0,ee).map(o=>S`<li>${o}</li>`)}
      ${e.length>ee&&S`<li>…and ${X(e.length-ee)} more.</li>`}
    </ul>
  </div>`:null}function Ut({layout:e,choices:t,encoding:o},i){let n=Object.fromEntries((e?.sheets??[]).map(c=>[c,c])),r=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(c,l)=>l?`Titles in row ${l}`:"No row of titles"),a=()=>({...t,sheet:e.sheet,header_row:e.header_row}),s={"":"A list of people",...e?.sheets.length>1&&{sheet:"Do not contact anyone on this sheet"},file:"Do not contact anyone in this file"},d=t.opt_outs==="file"?"file":null;function m(c,l){let p=Object.entries(t.columns??{}).filter(([g,b])=>g!==c&&(b!==l||Pt.includes(l))),f=Object.fromEntries(l?[...p,[c,l]]:p);return i({choices:{...a(),columns:f}})}let u=({letter:c,title:l,field:p,example:f})=>{let g=l||`Column ${c}`,{"":b,...w}=Ce,_=p&&!t.columns?.[c]?w:Ce;return S`<div key=${c}>
      <b>${g}</b>
      <small>${f||"Empty"}</small>
      ${j(`Read ${g} as`,p??"",_,h=>m(c,h))}
    </div>`};return S`
    <div class="row">
      ${j("Kind of list",t.opt_outs??"",s,c=>i({choices:{...t,opt_outs:c||null}}))}
      ${e?.sheets.length>1&&j("Sheet",e.sheet,n,c=>i({choices:{sheet:c,opt_outs:d}}))}
      ${e&&j("Header",e.header_row,r,c=>i({choices:{...a(),header_row:Number(c),columns:{},rows:{}}}))}
      ${!e?.sheet&&j("Encoding",o,Mt,c=>i({encoding:c}))}
    </div>
    ${e&&S`<div class="column-map">${e.columns.map(u)}</div>`}`}function Bt(e){let t=["handle","name","email","followers","grade","notes"].filter(n=>e.some(r=>n in r)),o=n=>r=>n==="followers"?X(r[n]):r[n],i=Object.fromEntries(t.map(n=>[Nt(n),o(n)]));return S`<div class="card sample">${Rt(e.slice(0,jt),i)}</div>`}var xe=4;function Vt({rows:e,opt_outs:t,chunk_rows:o}){let i=(a,s)=>Array.from({length:Math.ceil(a.length/s)},(d,m)=>a.slice(m*s,(m+1)*s)),n=a=>e.filter(s=>s.grade==="X"===a),r=[...i(n(!0),o/2),...i(n(!1),o)];return[...i(t,o).map(a=>({optOuts:a})),...r.map(a=>({rows:a}))]}function Ie(e){let t=Object.assign(new Gt,{file:null,encoding:"",choices:{}}),o;async function i(s){let d=Symbol();o=d,t.update({...s,sheet:null,problem:null,progress:null});let{file:m,encoding:u,choices:c}=t;if(!m)return;if(m.size>xe*2**20){let f=`The file is over ${xe} MB. Split it, or use greenroom influencers import.`;return t.update({problem:f})}let l=new URLSearchParams({encoding:u,name:m.name,choices:JSON.stringify(c)}),p=await e.request("POST",`sheets?${l}`,m).then(f=>({sheet:f,layout:f.layout}),({message:f,details:g})=>({problem:f,...g?.columns&&{layout:g}}));o===d&&t.update(p)}async function n({target:s}){let d=t.sheet?Vt(t.sheet):[];if(t.file&&!t.sheet&&!t.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(t.sheet&&K(t.sheet))throw new Error("Nothing was imported. Once each question is answered, press Import again.");if(!d.length)throw new Error("Choose a file that has at least one row to import.");let m={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0,held:0},u=t.progress??m;for(;u.chunks<d.length&&s.isConnected;){let $=d[u.chunks],k=$===d.at(-1),y=await e.act("import_influencers",$,{wait:k});for(let v of["created","updated","unchanged"])u[v]+=y[v];u.kept+=y.kept_x.length,u.held+=y.needs_check.length,u.rows+=$.rows?.length??0,u.chunks+=1,t.update({progress:u})}let{rows:c,created:l,updated:p,unchanged:f,kept:g,held:b}=u,w=g?` ${M(g)} stay graded X.`:"",_=b?` ${M(b)} held for a check.`:"",h=`${M(l)} new, ${M(p)} updated, ${M(f)} unchanged`;Yt(`Imported ${Ee(c,"row")}: ${h}.${w}${_}`)}let r=()=>V`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:s})=>i({file:s.files[0],choices:{},layout:null})} />
      ${!t.file&&V`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function a(){let{file:s,sheet:d,problem:m,progress:u}=Kt(t);return u?V`<p role="status">
          ${M(u.rows)} of ${Ee(d.rows.length,"row")} imported.
        </p>
        ${Xt(u.rows/d.rows.length)}`:[r(),m&&V`<p class="notice bad" role="alert">${m}</p>`,s&&!d&&!m&&Ht(),s&&Se(t,i)]}Wt({title:"Import influencers",action:"Import",wide:!0,submit:n,body:a})}var Re=25,on={"":"Any tier",...te(["nano","micro","mid","macro","mega"])},sn={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},an={"":"Any draft",none:"No draft",...te(["pending","approved","sent","rejected","failed"])},rn={"":"Any outcome",...te(["replied","bounced","unsubscribed"])};function je({workspace:e,item:t}){let[[o,i],n]=[_e(t),nn()],{page:r,...a}=o,s=Object.fromEntries(Object.entries(a).filter(([,h])=>h)),[d,m]=Ne(e,()=>Promise.all([W(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[u,c]=Ne(e,async h=>({...await e.read("list_influencers",h),page:h.page}),{...s,needsCheck:!!s.needsCheck,page:r,perPage:Re}),l=h=>$=>i({[h]:$}),p=Math.max(1,Math.ceil((u?.total??0)/Re));tn(()=>{u?.page===r&&r>p&&i({page:p})},[u]);async function f(){let h=[];do h.push(await e.read("export_influencers",{after:h.at(-1)?.next}));while(h.at(-1).next);let $=URL.createObjectURL(new Blob(h.map(k=>k.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:$,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL($)}let g={Influencer:h=>E`<div class="person">
      ${en(`Select @${h.handle}`,n,h.id)}
      <button class="lines" onClick=${()=>N(e,h,()=>n.remove(h.id))}>
        <b>@${h.handle}</b>
        <small>${[h.name,h.email].filter(Boolean).join(" · ")}</small>
        ${h.needs_check&&E`<small>${De("pending","Needs a check")} ${h.notes}</small>`}
      </button>
    </div>`,Followers:h=>Ae(h.followers),Tier:h=>h.tier&&Qt(h.tier),Grade:h=>h.grade==="X"?De("rejected","Do not contact"):h.grade,Category:h=>h.category};function b({influencers:h,total:$}){return $?E`${Zt(h,g)}
        <footer class="pager">
          <span class="muted">
            ${Oe($,"influencer")}${p>1&&`, page ${r} of ${Ae(p)}`}
          </span>
          <button class="small" disabled=${r===1} onClick=${()=>i({page:r-1})}>
            Previous
          </button>
          <button class="small" disabled=${r>=p} onClick=${()=>i({page:r+1})}>
            Next
          </button>
        </footer>`:Object.keys(s).length?Te("send","Nobody matches","Try a shorter search, or fewer filters."):Te("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function w(h){let $=(C,F)=>E`<button class="small" onClick=${()=>i({needsCheck:F})}>${C}</button>`,k=({id:C})=>n.ids.length?n.has(C):o.needsCheck,y=u?.influencers.filter(C=>C.needs_check&&k(C)),v=()=>Q(e,y,n.clear);return!h&&!o.needsCheck?null:E`<div class="notice row lead ${h?"warn":""}">
      <span>
        ${h?`Nothing goes to ${Oe(h,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${y?.length>0&&E`<button class="small" onClick=${v}>Allow contact with ${y.length}</button>`}
      ${o.needsCheck?$("Show everyone",""):$("Show them","yes")}
    </div>`}function _([{campaigns:h},{categories:$},k]){let y=Object.fromEntries(h.map(({id:H,name:He})=>[H,He])),v=[...$,o.category].filter(Boolean).map(H=>[H,H]),C=E`
      ${n.ids.length>0&&E`<button class="primary" onClick=${()=>ye(e,y,n)}>
          Enrol ${n.ids.length} in a campaign
        </button>`}
      <button onClick=${f}>Export</button>
      <button onClick=${()=>G(e)}>Add</button>
      <button class=${!n.ids.length&&"primary"} onClick=${()=>Ie(e)}>
        Import
      </button>`,F=Jt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:C},E`
      <div class="row filters">
        ${zt("Search by name, handle, email or URL",o.search,l("search"))}
        ${P("Tier",o.tier,on,l("tier"))}
        ${P("Grade",o.grade,sn,l("grade"))}
        ${P("Category",o.category,{"":"Any category",...Object.fromEntries(v)},l("category"))}
        ${P("Campaign",o.campaignId,{"":"Any campaign",...y},l("campaignId"))}
        ${o.campaignId&&P("Draft",o.draftStatus,an,l("draftStatus"))}
        ${o.campaignId&&P("Outcome",o.outcome,rn,l("outcome"))}
      </div>
      ${c??b(u)}`);return E`<div class="stack">${w(k.total)}${F}</div>`}return m??_(d)}import{ago as ln,card as cn,confirmDanger as dn,empty as mn,html as D,number as Me,only as un,openForm as pn,readable as hn,SettingsCard as fn,useRemote as gn}from"../greenroom.js";var Pe={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},ne={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(Pe.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function Le({workspace:e}){let[t,o]=gn(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),i=d=>e.act("update_mailbox",Object.fromEntries(Object.entries(d).map(([m,u])=>[m,u??""])));function n(d,m){let{name:u,fields:c}=ne[d],l={...m,imap:!!m?.imapHost},p=c.filter(f=>(l[f]??null)!==null);pn({title:`Connect ${u}`,intro:`The connection is checked before anything is saved. ${m?"The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another.":""}`,action:"Connect",schema:un(Pe,c),initial:Object.fromEntries(p.map(f=>[f,l[f]])),submit:f=>e.send("PUT","mailbox",{provider:d,...f.values()})})}let r=([d,{name:m}])=>D`<button onClick=${()=>n(d)}>Connect ${m}</button>`,a=()=>dn({title:"Disconnect the mailbox?",text:"Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function s([{mailbox:d,sentToday:m,inbox:u},c]){if(!d)return mn("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",D`<div class="row">${Object.entries(ne).map(r)}</div>`);let{address:l,provider:p,host:f,port:g,captured:b,dailyLimit:w}=d;return D`<div class="stack narrow">
      ${cn({title:"Mailbox",actions:D`
            ${d.imapHost&&D`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>n(p,d)}>
              ${f?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${a}>Disconnect</button>`},D`<div class="stack">
        ${b&&D`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${u?.error&&D`<p class="notice bad">Replies are not being read. ${u.error}</p>`}
        ${hn({from:l,through:f?`${f}:${g}`:ne[p].name,sentToday:`${Me(m)} of ${Me(w)}`,replies:d.imapHost?`From ${d.imapHost}, ${u?.checked_at?`read ${ln(u.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${fn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${c.input} values=${d} save=${i} />
    </div>`}return o??s(t)}import{confirmDanger as $n,copy as bn,empty as wn,html as oe,toast as Fe}from"../greenroom.js";function qe({workspace:e}){async function t(a,s){await e.act("mark_dm_sent",s),Fe(`The DM to @${a} is marked as sent. You can undo that under Sent.`)}let o=({handle:a,block:s,obstacle:d},m)=>$n({title:`Release the DM to @${a}?`,text:`${d} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,action:"Release",submit:()=>e.act("release_dm",{...m,block:s})});async function i({handle:a},s){await e.act("cancel_message",s),Fe(`The DM to @${a} is cancelled. You can bring it back under Failed.`)}let n=(a,s)=>oe`
    <button onClick=${()=>N(e,{id:s.influencerId,handle:a.handle})}>
      Open @${a.handle}
    </button>
    ${a.block&&oe`<button onClick=${()=>o(a,s)}>Release</button>`}
    <button onClick=${()=>i(a,s)}>Do not send</button>`,r=({handle:a,text:s,link:d},m)=>oe`
    <button onClick=${()=>bn(s)}>Copy text</button>
    <a class="button" href=${d} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>t(a,m)}>Mark as sent</button>`;return x(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:wn("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:(a,s)=>(a.obstacle?n:r)(a,s)})}import{badge as se,empty as yn,html as Ue,moment as vn,toast as _n}from"../greenroom.js";var kn={replied:"good",bounced:"bad",unsubscribed:"bad"};function Be({workspace:e}){async function t({handle:o},i){await e.act("unmark_dm_sent",i),_n(`The DM to @${o} is back under Ready to send.`)}return x(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:yn("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,i)=>Ue`
      ${o.captured?se("pending","Captured locally, not delivered"):se("sent")}
      ${o.outcomes.map(n=>se(n,void 0,kn[n]))}
      <small>${vn(o.sent_at)}</small>
      ${o.channel==="dm"&&Ue`<button class="small" onClick=${()=>t(o,i)}>Mark as not sent</button>`}`})}import{confirmDanger as Cn,empty as Sn,html as ae,moment as En,toast as xn,until as In}from"../greenroom.js";function Xe({workspace:e}){async function t({handle:n},r){await e.act("send_message_now",r),xn(`The email to @${n} is on its way.`)}let o=({handle:n,to:r},a)=>Cn({title:`Stop the email to @${n}?`,text:`Nothing goes to ${r}. It moves to Failed, from where you can send it after all.`,action:"Do not send",submit:()=>e.act("cancel_message",a)}),i=({next_try:n})=>n&&ae`<small>Next try: ${In(n)>0?En(n):"now"}</small>`;return x(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:Sn("check","No email is waiting","Approved email waits here until it is sent."),actions:(n,r)=>ae`
      ${n.obstacle?ae`<small>If that is still so at its turn, it moves to Failed.</small>`:i(n)}
      <button onClick=${()=>o(n,r)}>Cancel</button>
      <button disabled=${!!(n.obstacle||n.needs_check)} onClick=${()=>t(n,r)}>Send now</button>`})}var L={section:"Outreach",icon:"send"},Ro=[{...L,path:"influencers",title:"Influencers",view:je},{...L,path:"campaigns",title:"Campaigns",view:re},{...L,path:"ready",title:"Ready to send",view:qe},{...L,path:"waiting",title:"Waiting",view:Xe},{...L,path:"sent",title:"Sent",view:Be},{...L,path:"failed",title:"Failed",view:be},{section:"Settings",path:"mailbox",title:"Mailbox",view:Le}],jo=[me];export{Ro as pages,jo as reviews};
